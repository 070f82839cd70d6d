<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <StateMachine>
      <Transition to="Hurt" on="hit"/>
      <State name="Watch">
        <Transition to="Hurt" if="health &lt; -3.5"/>
        <ReactiveFallback>
          <ReactiveSequence>
            <Sees faction="1" within="2" target="{enemy}"/>
            <Cooldown msec="300"><EmitEvent event="attack" other="{enemy}"/></Cooldown>
          </ReactiveSequence>
          <Chase faction="1"/>
          <Chase kind="noise" speed="0.5"/>
          <Patrol points="2,0,2; 22,0,2; 22,0,18" pause="0.2"/>
        </ReactiveFallback>
      </State>
      <State name="Hurt" on_entry="health = health * 0.5 + 1">
        <Transition to="Watch" after="ANY"/>
        <Sequence><EmitStimulus kind="noise" range="6"/><Timeout msec="500"><Flee distance="5"/></Timeout></Sequence>
      </State>
    </StateMachine>
  </BehaviorTree>
  <BehaviorTree ID="Stroller">
    <RandomChoice>
      <Wander range="6"/>
      <Wander method="anywhere"/>
      <Wander method="random-path" range="4" spread="2"/>
      <Wander method="within-cost" range="5"/>
      <Wander method="breadth-first" range="3"/>
    </RandomChoice>
  </BehaviorTree>
  <BehaviorTree ID="Porter">
    <Sequence>
      <Script code="trips := (trips + 1) &amp; 255"/>
      <Fallback><Remembers position="{spot}"/><Sleep msec="200"/></Fallback>
      <Parallel success_count="1"><MoveTo goal="{spot}" accept_nearest="true"/><Face hold="true" position="{spot}"/></Parallel>
      <Stop/>
    </Sequence>
  </BehaviorTree>
</root>
