using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Throng {

  /// <summary>A leaf in one world. A GCHandle of it is the `user` of the callbacks.</summary>
  sealed class BoundLeaf {
    public Leaf Leaf;
    public World World;
  }

  /// <summary>A leaf as C sees it. The library copies it, so it need last only for one call.</summary>
  sealed unsafe class LeafDef : IDisposable {
    // C holds only their addresses, so these fields keep them alive.
    static readonly ThrongLeafFunction TickFunction = Tick, HaltFunction = Halt;

    readonly List<GCHandle> pinned = new List<GCHandle>();

    public LeafDef(Leaf leaf, IntPtr user) {
      var def = ThrongLeafDef.Default;
      leaf.Configure(ref def);
      var ports = new ThrongPort[leaf.Ports.Count];
      for (int i = 0; i < ports.Length; ++i) {
        ports[i] = ThrongPort.Default;
        ports[i].Name = Pin(leaf.Ports[i].Name);
        ports[i].Type = leaf.Ports[i].Type;
        ports[i].Direction = leaf.Ports[i].Direction;
        ports[i].Fallback = Pin(leaf.Ports[i].Fallback);
      }
      def.Name = Pin(leaf.Name);
      def.Kind = leaf.Kind;
      def.Ports = (ThrongPort*)Pin(ports);
      def.PortCount = (uint)ports.Length;
      def.User = (void*)user;
      if (leaf.Kind != ThrongLeafKind.HostAction)
        def.Tick = Marshal.GetFunctionPointerForDelegate(TickFunction);
      if (leaf.Kind == ThrongLeafKind.Action) def.Halt = Marshal.GetFunctionPointerForDelegate(HaltFunction);
      Handle = (ThrongLeafDef*)Pin(new[] { def });
    }

    public ThrongLeafDef* Handle { get; }

    public void Dispose() {
      foreach (GCHandle handle in pinned) handle.Free();
    }

    byte* Pin(string text) => text == null ? null : Pin(Native.Utf8(text));

    byte* Pin(Array array) {
      pinned.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
      return (byte*)pinned[pinned.Count - 1].AddrOfPinnedObject();
    }

    [MonoPInvokeCallback(typeof(ThrongLeafFunction))]
    static void Tick(ThrongCall* call, void* user) => Run(call, user, true);

    [MonoPInvokeCallback(typeof(ThrongLeafFunction))]
    static void Halt(ThrongCall* call, void* user) => Run(call, user, false);

    static void Run(ThrongCall* call, void* user, bool ticks) {
      var bound = (BoundLeaf)GCHandle.FromIntPtr((IntPtr)user).Target;
      try {
        if (ticks) {
          bound.Leaf.Tick(new LeafCall(call));
        } else {
          bound.Leaf.Halt(new LeafCall(call));
        }
      } catch (Exception thrown) {
        // An exception must not unwind through C.
        Interlocked.CompareExchange(ref bound.World.Thrown, thrown, null);
      }
    }
  }

}
