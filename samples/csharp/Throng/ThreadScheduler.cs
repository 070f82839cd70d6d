using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Throng {

  /// <summary>
  /// Runs tasks on the caller and on threads of its own. It serves one step at a time, and must outlive its
  /// worlds.
  /// </summary>
  public sealed unsafe class ThreadScheduler : IDisposable {
    static readonly ThrongScheduler.RunFunction RunFunction = Run;

    readonly Thread[] threads;
    readonly SemaphoreSlim started = new SemaphoreSlim(0), finished = new SemaphoreSlim(0);
    GCHandle self;

    // The batch. A null task ends the threads.
    IntPtr taskAddress;
    ThrongTask task;
    void* context;
    int count, next;

    /// <summary>The caller counts as one of the <paramref name="workers"/>.</summary>
    public ThreadScheduler(int workers) {
      if (workers < 1) throw new ArgumentOutOfRangeException(nameof(workers), "it must be at least 1");
      self = GCHandle.Alloc(this);
      threads = new Thread[workers - 1];
      for (int i = 0; i < threads.Length; ++i) {
        threads[i] = new Thread(Serve) { IsBackground = true, Name = "Throng" };
        threads[i].Start();
      }
    }

    /// <summary>For a ThrongWorldDef or a ThrongBakeDef.</summary>
    public ThrongScheduler Def {
      get {
        if (!self.IsAllocated) throw new ObjectDisposedException(nameof(ThreadScheduler));
        var def = ThrongScheduler.Default;
        def.WorkerCount = (uint)threads.Length + 1;
        def.User = (void*)GCHandle.ToIntPtr(self);
        def.Run = Marshal.GetFunctionPointerForDelegate(RunFunction);
        return def;
      }
    }

    internal bool IsDisposed => !self.IsAllocated;

    public void Dispose() {
      if (IsDisposed) return;
      task = null;
      if (threads.Length > 0) started.Release(threads.Length);
      foreach (Thread thread in threads) thread.Join();
      self.Free();
    }

    [MonoPInvokeCallback(typeof(ThrongScheduler.RunFunction))]
    static void Run(void* user, uint count, IntPtr task, void* context) =>
        ((ThreadScheduler)GCHandle.FromIntPtr((IntPtr)user).Target).RunBatch((int)count, task, context);

    void RunBatch(int tasks, IntPtr address, void* shared) {
      lock (threads) {
        // Making a delegate allocates, but the library hands over the same function each time.
        if (address != taskAddress) task = Marshal.GetDelegateForFunctionPointer<ThrongTask>(address);
        taskAddress = address;
        context = shared;
        count = tasks;
        next = -1;
        int helpers = Math.Min(threads.Length, tasks - 1);
        if (helpers > 0) started.Release(helpers);
        Work();
        for (int i = 0; i < helpers; ++i) finished.Wait();
      }
    }

    void Serve() {
      for (started.Wait(); task != null; started.Wait()) {
        Work();
        finished.Release();
      }
    }

    void Work() {
      for (int index; (index = Interlocked.Increment(ref next)) < count;) task(context, (uint)index);
    }
  }

}
