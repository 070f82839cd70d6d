using System;

namespace Throng {

  /// <summary>
  /// A tree as bytecode. Worlds keep what they need of it, so dispose of it when you like.
  /// </summary>
  public sealed unsafe class Behavior : NativeObject {
    Behavior(ThrongBehavior* behavior) { Pointer = (IntPtr)behavior; }

    public ThrongBehavior* Handle => (ThrongBehavior*)Pointer;

    /// <summary>It needs a library that was built with THRONG_AUTHORING.</summary>
    public static Behavior Compile(string xml, params Leaf[] leaves) {
      ThrongCatalog* catalog;
      ThrongError error;
      Native.Check(Native.throng_catalog_create(&catalog, &error), &error);
      try {
        foreach (Leaf leaf in leaves) {
          using (var def = new LeafDef(leaf, IntPtr.Zero)) {
            Native.Check(Native.throng_catalog_add_leaf(catalog, def.Handle, &error), &error);
          }
        }
        var options = ThrongCompileDef.Default;
        options.Catalog = catalog;
        ThrongBehavior* behavior;
        fixed(byte* text = Native.Utf8(xml)) {
          Native.Check(Native.throng_behavior_compile(text, &options, &behavior, &error), &error);
        }
        return new Behavior(behavior);
      } finally {
        Native.throng_catalog_destroy(catalog);
      }
    }

    public static Behavior FromBytes(byte[] bytes) {
      ThrongBehavior* behavior;
      ThrongError error;
      fixed(byte* data = bytes) {
        Native.Check(
            Native.throng_behavior_from_bytes(data, (UIntPtr)bytes.Length, &behavior, &error), &error);
      }
      return new Behavior(behavior);
    }

    public byte[] ToBytes() {
      ThrongBuffer* buffer;
      ThrongError error;
      Native.Check(Native.throng_behavior_to_bytes(Handle, &buffer, &error), &error);
      return Native.Take(buffer);
    }

    protected override void Destroy() => Native.throng_behavior_destroy(Handle);
  }

}
