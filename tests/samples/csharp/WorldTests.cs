using System;
using System.Threading;
using Throng;

static class WorldTests {
  const float Tick = 1f / 30;

  sealed class Counter : Leaf {
    public int Halts;
    public bool Throws;

    public Counter()
        : base("Zähle", ThrongLeafKind.Action, new Port("by", ThrongValueType.Integer, "2"),
              new Port("total", ThrongValueType.Integer, null, ThrongPortDirection.InOut)) {}

    public override void Tick(LeafCall call) {
      if (Throws) throw new InvalidOperationException("the leaf's own");
      for (int i = 0; i < call.Count; ++i) {
        call.Set(1, i, call.Get(1, i).Integer + call.Get(0, i).Integer);
        ThrongVec3 at;
        if (call.IsStarting(i) && call.TryGetPosition(call.Agent(i), out at))
          call.MoveTo(i, new ThrongVec3(at.Z, 0, at.X));
      }
    }

    public override void Halt(LeafCall call) => Interlocked.Add(ref Halts, call.Count);
  }

  static ThrongAgent[] AddAgents(World world, int count, Leaf leaf = null) {
    var def = ThrongAgentDef.Default;
    if (leaf != null) {
      world.AddLeaf(leaf);
      const string Xml =
          "<root BTCPP_format='4'><BehaviorTree ID='Main'><Zähle total='{total}'/></BehaviorTree></root>";
      using (Behavior compiled = Behavior.Compile(Xml, leaf)) {
        using (Behavior loaded = Behavior.FromBytes(compiled.ToBytes())) {
          def.Behavior = world.AddBehavior(loaded);
        }
      }
    }
    var agents = new ThrongAgent[count];
    for (int i = 0; i < count; ++i) {
      def.Position = new ThrongVec3(i % 30, 0, i / 30);
      agents[i] = world.AddAgent(def);
    }
    return agents;
  }

  public static void AnErrorHasTheLibrarysStatusAndMessage() {
    var def = ThrongWorldDef.Default;
    def.MaxAgents = 0;
    Expect.Equal(Expect.Throws<ThrongException>(() => new World(def), "max_agents").Status,
        ThrongStatus.InvalidArgument);
    Expect.Throws<ThrongException>(
        () => Behavior.Compile("<root BTCPP_format='4'><BehaviorTree><Straße/></BehaviorTree></root>"),
        "Straße");
    Expect.Throws<ThrongException>(() => NavMesh.FromBytes(new byte[64]), "navmesh");
  }

  public static void MisuseThrowsAndDoesNotCrash() {
    var scheduler = new ThreadScheduler(2);
    var world = new World(ThrongWorldDef.Default, scheduler: scheduler);
    ThrongAgent[] agents = AddAgents(world, 3);
    Expect.Throws<ArgumentException>(() => world.ReadPositions(new ThrongVec3[2]), "2 of 3");
    Expect.Throws<ArgumentOutOfRangeException>(
        () => world.MoveTo(agents, new ThrongVec3[2], 3), "both arrays");
    World.EventEnumerator events = world.Events;
    world.Step(Tick);
    Expect.Throws<InvalidOperationException>(() => events.MoveNext(), "stepped");
    scheduler.Dispose();
    Expect.Throws<ObjectDisposedException>(() => world.Step(Tick), "ThreadScheduler");
    world.Dispose();
    world.Dispose();
    using (world = new World(ThrongWorldDef.Default)) { world.Step(Tick); }
    Expect.Throws<ObjectDisposedException>(() => world.Step(Tick), "World");
  }

  public static void AgentsOrderedInBulkArriveAndAreReadInBulk() {
    using (var world = new World(ThrongWorldDef.Default)) {
      ThrongAgent[] agents = AddAgents(world, 2);
      world.MoveTo(agents, new[] { new ThrongVec3(0, 0, 3), new ThrongVec3(4, 0, 0) }, 2);
      int arrived = 0;
      while (world.Time < 6) {
        world.Step(Tick);
        foreach (ThrongEvent happened in world.Events)
          arrived += happened.Kind == ThrongEventKind.Arrived ? 1 : 0;
      }
      var positions = new ThrongVec3[9];
      var statuses = new ThrongAgentStatus[9];
      Expect.Equal(arrived + world.ReadPositions(positions) + world.ReadStatuses(statuses), 6);
      Expect.True(positions[0].Z > 2.5f && positions[1].X > 3.5f, "both at their goals");
      Expect.Equal(statuses[1], ThrongAgentStatus.Arrived);
      Expect.Equal(world.GetState(agents[1]).Position, positions[1]);
    }
  }

  public static void ALeafTicksHaltsAndHandsItsExceptionToTheStep() {
    using (var world = new World(ThrongWorldDef.Default)) {
      var leaf = new Counter();
      ThrongAgent agent = AddAgents(world, 1, leaf)[0];
      world.SetEntry(agent, Native.Name("total"), 10);
      GC.Collect();
      world.Step(Tick);
      Expect.Equal(world.GetEntry(agent, Native.Name("total")).As.Integer, 12);
      leaf.Throws = true;
      Expect.Throws<InvalidOperationException>(() => world.Step(Tick), "the leaf's own");
      world.RemoveAgent(agent);
      Expect.Equal(leaf.Halts, 1);
    }
  }

  public static void ThreadsAndASaveChangeNothingAndMakeNoGarbage() {
    using (var scheduler = new ThreadScheduler(3)) {
      using (var alone = new World(ThrongWorldDef.Default)) {
        using (var threaded = new World(ThrongWorldDef.Default, scheduler: scheduler)) {
          AddAgents(alone, 900, new Counter());
          AddAgents(threaded, 0, new Counter());
          alone.Step(Tick);
          threaded.Load(alone.Save());
          long before = 0;
          for (int step = 0; step < 40; ++step) {
            if (step == 10) before = GC.GetAllocatedBytesForCurrentThread();
            alone.Step(Tick);
            threaded.Step(Tick);
          }
          Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0, "the bytes allocated");
          Expect.Equal(threaded.StateHash, alone.StateHash);
        }
      }
    }
  }

  public static void UnitysFloorBakesAndItsYawTurnsAnObstacleTheSameWay() {
    // Unity shows these from above. A yaw of 45 degrees turns its forward, +Z, towards +X.
    ThrongVec3[] floor = { UnityAxes.ToThrong(-9, 0, -9), UnityAxes.ToThrong(-9, 0, 9),
      UnityAxes.ToThrong(9, 0, 9), UnityAxes.ToThrong(9, 0, -9) };
    var bake = ThrongBakeDef.Default;
    bake.Winding = UnityAxes.Winding;
    using (NavMesh baked = NavMesh.Bake(floor, new[] { 0, 1, 2, 0, 2, 3 }, bake)) {
      using (NavMesh mesh = NavMesh.FromBytes(baked.ToBytes())) {
        using (var world = new World(ThrongWorldDef.Default, new[] { mesh })) {
          var plank = ThrongObstacleDef.Default;
          plank.Shape = ThrongObstacleShape.Box;
          plank.Depth = 12;
          plank.Yaw = UnityAxes.YawToThrong(45);
          world.AddObstacle(plank);
          for (int step = 0; step < 5; ++step) world.Step(Tick);
          Func<float, float, ThrongVec3> placed = (x, z) => {
            var def = ThrongAgentDef.Default;
            def.Position = UnityAxes.ToThrong(x, 0, z);
            return UnityAxes.ToUnity(world.GetState(world.AddAgent(def)).Position);
          };
          Expect.True(Math.Abs(placed(-3, 3).Z - 3) < 0.01f, "free ground beside the plank");
          Expect.True(Math.Abs(placed(3, 3).Z - 3) > 0.3f, "the plank on that point");
        }
      }
    }
  }
}
