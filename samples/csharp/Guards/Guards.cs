// Guards roam a yard with pillars, and chase a player until they are out of breath. twin.cpp is the same game
// in C++. Usage: Guards.exe TREE GUARDS FRAMES
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using Throng;

sealed class HasBreath : Leaf {
  public HasBreath()
      : base("HasBreath", ThrongLeafKind.InstantAction,
            new Port("spent", ThrongValueType.Real, null, ThrongPortDirection.InOut),
            new Port("most", ThrongValueType.Real)) {}

  public override void Tick(LeafCall call) {
    for (int i = 0; i < call.Count; ++i) {
      float spent = call.Get(0, i).Real + call.DeltaTime;
      call.Set(0, i, spent);
      call.Finish(i, spent < call.Get(1, i).Real);
    }
  }
}

static class Guards {
  const int Spacing = 4, Block = 20;

  // Each block has a pillar of 2 m in its corner, as a hole in the floor.
  static NavMesh BakeYard(int side) {
    var vertices = new List<ThrongVec3>();
    var indices = new List<int>();
    Action<int, int, int, int> addFloor = (x0, z0, x1, z1) => {
      foreach (int corner in new[] { 0, 1, 2, 0, 2, 3 }) indices.Add(vertices.Count + corner);
      vertices.AddRange(new[] { new ThrongVec3(x0, 0, z0), new ThrongVec3(x0, 0, z1),
        new ThrongVec3(x1, 0, z1), new ThrongVec3(x1, 0, z0) });
    };
    for (int x = 0; x < side; x += Block) {
      for (int z = 0; z < side; z += Block) {
        addFloor(x + 2, z, x + Block, z + 2);
        addFloor(x, z + 2, x + Block, z + Block);
      }
    }
    var def = ThrongBakeDef.Default;
    def.Cell = 0.25f;
    return NavMesh.Bake(vertices.ToArray(), indices.ToArray(), def);
  }

  static void AddGuards(World world, string tree, int count, int columns) {
    var leaf = new HasBreath();
    world.AddLeaf(leaf);
    var senses = ThrongSenseProfile.Default;
    senses.Factions = 1 << 1;
    var guard = ThrongAgentDef.Default;
    guard.Senses = world.AddSenses(senses);
    using (Behavior behavior = Behavior.Compile(File.ReadAllText(tree), leaf)) {
      guard.Behavior = world.AddBehavior(behavior);
    }
    for (int i = 0; i < count; ++i) {
      guard.Position = new ThrongVec3(i % columns * Spacing + 3, 0, i / columns * Spacing + 3);
      world.AddAgent(guard);
    }
  }

  static void Main(string[] arguments) {
    int count = int.Parse(arguments[1]), frames = int.Parse(arguments[2]);
    int columns = (int)Math.Ceiling(Math.Sqrt(count));
    var def = ThrongWorldDef.Default;
    def.MaxAgents = (uint)count + 1;
    using (NavMesh yard = BakeYard(columns * Spacing)) {
      using (var world = new World(def, new[] { yard })) {
        AddGuards(world, arguments[0], count, columns);
        var body = ThrongBody.Default;
        body.Mover = ThrongMover.Host;
        var hero = ThrongAgentDef.Default;
        hero.Faction = 1;
        hero.Position = new ThrongVec3(5, 0, 9);
        ThrongAgent player = world.AddAgent(hero, body);

        var positions = new ThrongVec3[def.MaxAgents];
        var times = new long[frames];
        int noticed = 0;
        long allocated = 0;
        for (int frame = 0; frame < frames; ++frame) {
          long before = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
          world.WritePosition(player, new ThrongVec3(5 + frame / 16f, 0, 9));
          world.Step(1f / 30);
          foreach (ThrongEvent happened in world.Events)
            noticed += happened.Kind == ThrongEventKind.Noticed ? 1 : 0;
          world.ReadPositions(positions);
          times[frame] = Stopwatch.GetTimestamp() - start;
          // In the first frame the runtime binds the calls.
          if (frame > 0) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Array.Sort(times);
        Console.WriteLine($"noticed {noticed}\nhash {world.StateHash:x16}");
        Console.WriteLine(
            $"median_us {times[frames / 2] * 1000000 / Stopwatch.Frequency}\nallocated {allocated}");
      }
    }
  }
}
