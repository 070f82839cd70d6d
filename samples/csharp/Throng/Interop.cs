// What crosses into C: errors, text and the objects that the library owns.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng {

  public static unsafe partial class Native {
#if UNITY_IOS && !UNITY_EDITOR
    const string Library = "__Internal";
#else
    const string Library = "throng_shared";
#endif

    /// <summary>Throws unless the call that gave <paramref name="status"/> succeeded.</summary>
    public static void Check(ThrongStatus status, ThrongError* error) {
      if (status != ThrongStatus.Ok)
        throw new ThrongException(status, Marshal.PtrToStringUTF8((IntPtr)error->Message));
    }

    /// <summary>With a zero byte at its end; null for null.</summary>
    public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + '\0');

    /// <summary>Interned text. This allocates, so keep what it gives.</summary>
    public static uint Name(string text) {
      fixed(byte* bytes = Utf8(text)) { return throng_name(bytes); }
    }

    /// <summary>Copies a buffer, and destroys it.</summary>
    public static byte[] Take(ThrongBuffer* buffer) {
      try {
        var bytes = new byte[checked((int)throng_buffer_size(buffer))];
        Marshal.Copy((IntPtr)throng_buffer_data(buffer), bytes, 0, bytes.Length);
        return bytes;
      } finally {
        throng_buffer_destroy(buffer);
      }
    }
  }

  /// <summary>A failed call, with the library's own message.</summary>
  public sealed class ThrongException : Exception {
    public ThrongException(ThrongStatus status, string message) : base(message) { Status = status; }

    public ThrongStatus Status { get; }
  }

  /// <summary>Owns an object of the library. It has no finalizer, so dispose of it.</summary>
  public abstract class NativeObject : IDisposable {
    IntPtr pointer;

    protected IntPtr Pointer {
      get { return pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(GetType().Name); }
      set { pointer = value; }
    }

    public void Dispose() {
      if (pointer != IntPtr.Zero) Destroy();
      pointer = IntPtr.Zero;
    }

    protected abstract void Destroy();
  }

  /// <summary>IL2CPP lets C call only static methods that have an attribute of this name.</summary>
  [AttributeUsage(AttributeTargets.Method)]
  sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type type) {}
  }

}
