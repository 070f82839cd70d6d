// Agents, their orders, and bulk reads. None of it makes garbage.
using System;

namespace Throng {

  public sealed unsafe partial class World {
    /// <summary>Every agent's Index is below it.</summary>
    public int SlotCount => (int)Native.throng_world_slot_count(Handle);

    public bool Contains(ThrongAgent agent) => Native.throng_agent_exists(Handle, agent);

    public ThrongAgent AddAgent(ThrongAgentDef def, ThrongBody? body = null) {
      ThrongBody shape = body.GetValueOrDefault();
      if (body.HasValue) def.Body = &shape;
      ThrongAgent agent;
      ThrongError error;
      Check(Native.throng_agent_add(Handle, &def, &agent, &error), &error);
      return agent;
    }

    public void RemoveAgent(ThrongAgent agent) {
      ThrongError error;
      Check(Native.throng_agent_remove(Handle, agent, &error), &error);
    }

    public ThrongAgentState GetState(ThrongAgent agent) {
      var state = ThrongAgentState.Default;
      ThrongError error;
      Check(Native.throng_agent_state(Handle, agent, &state, &error), &error);
      return state;
    }

    public void MoveTo(ThrongAgent agent, ThrongVec3 goal, ThrongMoveOptions? options = null) {
      ThrongMoveOptions given = options.GetValueOrDefault();
      ThrongError error;
      Check(
          Native.throng_agent_move_to(Handle, agent, goal, options.HasValue ? &given : null, &error), &error);
    }

    public void Steer(ThrongAgent agent, ThrongVec3 velocity) {
      ThrongError error;
      Check(Native.throng_agent_steer(Handle, agent, velocity, &error), &error);
    }

    public void Stop(ThrongAgent agent) {
      ThrongError error;
      Check(Native.throng_agent_stop(Handle, agent, &error), &error);
    }

    public void Teleport(ThrongAgent agent, ThrongVec3 position) {
      ThrongError error;
      Check(Native.throng_agent_teleport(Handle, agent, position, &error), &error);
    }

    public void WritePosition(ThrongAgent agent, ThrongVec3 position) {
      ThrongError error;
      Check(Native.throng_agent_write_position(Handle, agent, position, &error), &error);
    }

    // For the first `count` agents. If some fail, the others still get their order before it throws.

    public void MoveTo(ThrongAgent[] agents, ThrongVec3[] goals, int count) {
      ThrongError error;
      fixed(ThrongAgent* who = agents) {
        fixed(ThrongVec3* vectors = goals) {
          Check(Native.throng_agents_move_to(
                    Handle, who, vectors, Within(count, agents, goals), null, null, &error),
              &error);
        }
      }
    }

    public void Steer(ThrongAgent[] agents, ThrongVec3[] velocities, int count) {
      ThrongError error;
      fixed(ThrongAgent* who = agents) {
        fixed(ThrongVec3* vectors = velocities) {
          Check(Native.throng_agents_steer(
                    Handle, who, vectors, Within(count, agents, velocities), null, &error),
              &error);
        }
      }
    }

    public void WritePositions(ThrongAgent[] agents, ThrongVec3[] positions, int count) {
      ThrongError error;
      fixed(ThrongAgent* who = agents) {
        fixed(ThrongVec3* vectors = positions) {
          Check(Native.throng_agents_write_positions(
                    Handle, who, vectors, Within(count, agents, positions), null, &error),
              &error);
        }
      }
    }

    // Each fills `into` by the agents' Index, and returns SlotCount. A slot with no agent has a null handle.

    public int ReadAgents(ThrongAgent[] into) {
      fixed(ThrongAgent* values = into) { return Read(ThrongColumn.Agent, values, into.Length); }
    }

    public int ReadPositions(ThrongVec3[] into) {
      fixed(ThrongVec3* values = into) { return Read(ThrongColumn.Position, values, into.Length); }
    }

    public int ReadVelocities(ThrongVec3[] into) {
      fixed(ThrongVec3* values = into) { return Read(ThrongColumn.Velocity, values, into.Length); }
    }

    public int ReadFacings(ThrongVec3[] into) {
      fixed(ThrongVec3* values = into) { return Read(ThrongColumn.Facing, values, into.Length); }
    }

    public int ReadStatuses(ThrongAgentStatus[] into) {
      fixed(ThrongAgentStatus* values = into) { return Read(ThrongColumn.Status, values, into.Length); }
    }

    /// <summary>Into any memory, such as a NativeArray's. A stride of 0 packs the values.</summary>
    public int Read(ThrongColumn column, void* into, int capacity, int stride = 0) {
      int count = SlotCount;
      if (capacity < count)
        throw new ArgumentException($"there is room for {capacity} of {count} slots", nameof(into));
      ThrongError error;
      Check(Native.throng_world_read(Handle, column, 0, (uint)count, into, (UIntPtr)stride, &error), &error);
      return count;
    }

    static UIntPtr Within(int count, Array first, Array second) {
      if (count < 0 || count > first.Length || count > second.Length)
        throw new ArgumentOutOfRangeException(nameof(count), "it must be within both arrays");
      return (UIntPtr)count;
    }
  }

}
