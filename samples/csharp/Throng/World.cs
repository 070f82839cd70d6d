using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Throng {

  /// <summary>
  /// Agents, and the step that makes them see, decide and walk. Call it from one thread at a time.
  /// </summary>
  public sealed unsafe partial class World : NativeObject {
    readonly List<GCHandle> leaves = new List<GCHandle>();
    readonly ThreadScheduler scheduler;
    int version;  // Counts the calls that end the life of events.

    /// <summary>The first exception of a leaf since the last call ended.</summary>
    internal Exception Thrown;

    /// <summary>With no meshes it is open space.</summary>
    public World(ThrongWorldDef def, NavMesh[] meshes = null, ThrongNavigationDef? navigation = null,
        ThreadScheduler scheduler = null) {
      this.scheduler = scheduler;
      ThrongScheduler threads = scheduler?.Def ?? default(ThrongScheduler);
      if (scheduler != null) def.Scheduler = &threads;
      ThrongWorld* world;
      ThrongError error;
      if (meshes == null || meshes.Length == 0) {
        Check(Native.throng_world_create(&def, &world, &error), &error);
      } else {
        ThrongNavigationDef ground = navigation ?? ThrongNavigationDef.Default;
        fixed(IntPtr* handles = Array.ConvertAll(meshes, mesh => (IntPtr)mesh.Handle)) {
          Check(Native.throng_world_create_on_meshes(
                    &def, &ground, (ThrongNavMesh**)handles, (UIntPtr)meshes.Length, &world, &error),
              &error);
        }
      }
      Pointer = (IntPtr)world;
    }

    /// <summary>For the functions of Native that this class does not wrap.</summary>
    public ThrongWorld* Handle {
      get {
        if (scheduler != null && scheduler.IsDisposed)
          throw new ObjectDisposedException(nameof(ThreadScheduler));
        return (ThrongWorld*)Pointer;
      }
    }

    public double Time => Native.throng_world_time(Handle);
    public ulong StateHash => Native.throng_world_state_hash(Handle);

    /// <summary>The last step's events. Going through them makes no garbage.</summary>
    public EventEnumerator Events => new EventEnumerator(this);

    public void Step(float dt) {
      ++version;
      ThrongError error;
      Check(Native.throng_world_step(Handle, dt, &error), &error);
    }

    public byte[] Save() {
      ThrongBuffer* file;
      ThrongError error;
      Check(Native.throng_world_save(Handle, &file, &error), &error);
      return Native.Take(file);
    }

    /// <summary>Add the profiles, leaves and behaviors first.</summary>
    public void Load(byte[] file) {
      ++version;
      ThrongError error;
      fixed(byte* bytes = file) {
        Check(Native.throng_world_load(Handle, bytes, (UIntPtr)file.Length, null, &error), &error);
      }
    }

    public ThrongObstacle AddObstacle(ThrongObstacleDef def) {
      ThrongObstacle obstacle;
      ThrongError error;
      Check(Native.throng_obstacle_add(Handle, &def, &obstacle, &error), &error);
      return obstacle;
    }

    public void MoveObstacle(ThrongObstacle obstacle, ThrongVec3 position, float yaw = 0) {
      ThrongError error;
      Check(Native.throng_obstacle_move(Handle, obstacle, position, yaw, &error), &error);
    }

    public void RemoveObstacle(ThrongObstacle obstacle) {
      ThrongError error;
      Check(Native.throng_obstacle_remove(Handle, obstacle, &error), &error);
    }

    protected override void Destroy() {
      ++version;
      Native.throng_world_destroy((ThrongWorld*)Pointer);
      foreach (GCHandle leaf in leaves) leaf.Free();
    }

    void Check(ThrongStatus status, ThrongError* error) {
      if (Thrown != null) ExceptionDispatchInfo.Capture(Interlocked.Exchange(ref Thrown, null)).Throw();
      Native.Check(status, error);
    }

    public struct EventEnumerator {
      readonly World world;
      readonly ThrongEvent* events;
      readonly int version;
      int index;

      internal EventEnumerator(World owner) {
        UIntPtr count;
        events = Native.throng_world_events(owner.Handle, &count);
        Count = (int)count;
        world = owner;
        version = owner.version;
        index = 0;
        Current = default(ThrongEvent);
      }

      public int Count { get; }
      public ThrongEvent Current { get; private set; }

      public EventEnumerator GetEnumerator() => this;

      public bool MoveNext() {
        if (version != world.version)
          throw new InvalidOperationException("the world has stepped, loaded or gone since");
        if (index == Count) return false;
        Current = events[index++];
        return true;
      }
    }
  }

}
