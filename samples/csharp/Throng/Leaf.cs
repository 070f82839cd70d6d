using System;
using System.Collections.Generic;

namespace Throng {

  /// <summary>
  /// A node of the game's own. With a scheduler, it is called on several threads at once.
  /// </summary>
  public abstract class Leaf {
    protected Leaf(string name, ThrongLeafKind kind, params Port[] ports) {
      Name = name;
      Kind = kind;
      Ports = ports;
    }

    public string Name { get; }
    public ThrongLeafKind Kind { get; }
    public IReadOnlyList<Port> Ports { get; }

    /// <summary>Sets the other fields, such as StateSize and FindsAgents.</summary>
    public virtual void Configure(ref ThrongLeafDef def) {}

    /// <summary>
    /// It must not call the world. What it throws comes out of the world's call that ran it.
    /// </summary>
    public virtual void Tick(LeafCall call) {}
    public virtual void Halt(LeafCall call) {}
  }

  public sealed class Port {
    /// <summary>An input with no <paramref name="fallback"/> must be given by the tree.</summary>
    public Port(string name, ThrongValueType type, string fallback = null,
        ThrongPortDirection direction = ThrongPortDirection.In) {
      Name = name;
      Type = type;
      Fallback = fallback;
      Direction = direction;
    }

    public string Name { get; }
    public ThrongValueType Type { get; }
    public string Fallback { get; }
    public ThrongPortDirection Direction { get; }
  }

  /// <summary>One node, for up to 64 agents, whom i counts. It lasts only until the leaf returns.</summary>
  public unsafe struct LeafCall {
    internal LeafCall(ThrongCall* call) {
      Handle = call;
      Count = (int)Native.throng_call_count(call);
    }

    /// <summary>For the other Native.throng_call_ functions.</summary>
    public ThrongCall* Handle { get; }
    public int Count { get; }
    public float DeltaTime => Native.throng_call_dt(Handle);

    public ThrongAgent Agent(int i) => Native.throng_call_agent(Handle, (UIntPtr)i);
    public bool IsStarting(int i) => Native.throng_call_starting(Handle, (UIntPtr)i);
    public void Finish(int i, bool success) => Native.throng_call_finish(Handle, (UIntPtr)i, success);

    /// <summary>Ports are known by their place in Leaf.Ports.</summary>
    public ThrongValue.AsUnion Get(
        int port, int i) => Native.throng_call_get(Handle, (UIntPtr)port, (UIntPtr)i).As;
    public void Set(int port, int i, ThrongValue value) => Native.throng_call_set(
        Handle, (UIntPtr)port, (UIntPtr)i, value);

    /// <summary>False if the agent has been removed.</summary>
    public bool TryGetPosition(ThrongAgent agent, out ThrongVec3 position) {
      var found = new ThrongVec3();
      bool exists = Native.throng_call_read(Handle, ThrongColumn.Position, agent, &found);
      position = found;
      return exists;
    }

    public bool MoveTo(int i, ThrongVec3 goal) => Native.throng_call_move_to(Handle, (UIntPtr)i, goal, null);
    public bool Steer(int i, ThrongVec3 velocity) => Native.throng_call_steer(Handle, (UIntPtr)i, velocity);
    public void Stop(int i) => Native.throng_call_stop(Handle, (UIntPtr)i);
    public void Emit(int i, uint name, ThrongAgent other = default(ThrongAgent),
        float value = 0) => Native.throng_call_emit(Handle, (UIntPtr)i, name, other, value);
    public float Random(int i, uint draw = 0) => Native.throng_call_random(Handle, (UIntPtr)i, draw);
  }

}
