// Senses, behaviors and the blackboard. Names come from Native.Name.
using System;
using System.Runtime.InteropServices;

namespace Throng {

  public sealed unsafe partial class World {
    /// <summary>For ThrongAgentDef.Senses.</summary>
    public ushort AddSenses(ThrongSenseProfile profile) {
      ushort id;
      ThrongError error;
      Check(Native.throng_sense_profile_add(Handle, &profile, &id, &error), &error);
      return id;
    }

    public ThrongStimulus Emit(ThrongStimulusDef def) {
      ThrongStimulus stimulus;
      ThrongError error;
      Check(Native.throng_stimulus_emit(Handle, &def, &stimulus, &error), &error);
      return stimulus;
    }

    /// <summary>
    /// What the agent senses, nearest first, and then what it remembers. Returns how many it wrote.
    /// </summary>
    public int ReadKnowledge(ThrongAgent agent, ThrongKnownThing[] into) {
      if (into.Length == 0) return 0;
      into[0] = ThrongKnownThing.Default;
      fixed(ThrongKnownThing* things = into) {
        return (int)Native.throng_agent_knowledge(Handle, agent, things, (UIntPtr)into.Length);
      }
    }

    /// <summary>Add it before the behaviors that use it.</summary>
    public void AddLeaf(Leaf leaf) {
      ThrongWorld* world = Handle;
      GCHandle user = GCHandle.Alloc(new BoundLeaf { Leaf = leaf, World = this });
      leaves.Add(user);
      ThrongError error;
      using (var def = new LeafDef(leaf, GCHandle.ToIntPtr(user))) {
        Check(Native.throng_world_add_leaf(world, def.Handle, &error), &error);
      }
    }

    /// <summary>For ThrongAgentDef.Behavior.</summary>
    public ushort AddBehavior(Behavior behavior) {
      ushort id;
      ThrongError error;
      Check(Native.throng_world_add_behavior(Handle, behavior.Handle, &id, &error), &error);
      return id;
    }

    public void SetBehavior(ThrongAgent agent, ushort behavior) {
      ThrongError error;
      Check(Native.throng_agent_set_behavior(Handle, agent, behavior, &error), &error);
    }

    /// <summary>Offers an event to the agent's state machine.</summary>
    public void Post(ThrongAgent agent, uint name) {
      ThrongError error;
      Check(Native.throng_agent_post(Handle, agent, name, &error), &error);
    }

    /// <summary>The ticket is the Detail of the ActionStarted event.</summary>
    public void FinishAction(ThrongAgent agent, uint ticket, bool success) {
      ThrongError error;
      Check(Native.throng_action_finish(Handle, agent, ticket, success, &error), &error);
    }

    public ThrongValue GetEntry(ThrongAgent agent, uint entry) {
      ThrongValue value;
      ThrongError error;
      Check(Native.throng_blackboard_get(Handle, agent, entry, &value, &error), &error);
      return value;
    }

    public void SetEntry(ThrongAgent agent, uint entry, ThrongValue value) {
      ThrongError error;
      Check(Native.throng_blackboard_set(Handle, agent, entry, value, &error), &error);
    }

    public void SetPoints(uint name, ThrongVec3[] points) {
      ThrongError error;
      fixed(ThrongVec3* list = points) {
        Check(
            Native.throng_blackboard_set_points(Handle, name, list, (UIntPtr)points.Length, &error), &error);
      }
    }
  }

}
