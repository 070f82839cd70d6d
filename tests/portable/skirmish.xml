<!-- After a change, run in this folder: throng compile skirmish.xml -o skirmish.bt -->
<root BTCPP_format="4" main_tree_to_execute="Skirmisher">
  <BehaviorTree ID="Skirmisher">
    <StateMachine>
      <State name="Roam">
        <TransitionWhen to="Fight"><Sees within="5"/></TransitionWhen>
        <ReactiveFallback>
          <ReactiveSequence>
            <Remembers kind="shot" max_age="0.5" position="{noise}"/>
            <Face position="{noise}" hold="true"/>
          </ReactiveSequence>
          <RandomChoice weights="2; 1; 1 + fear">
            <Wander range="6"/>
            <Patrol points="-6,0,-6; 6,0,-6; 0,0,7" speed="0.7"/>
            <MoveTo goal="1;0;2"/>
          </RandomChoice>
        </ReactiveFallback>
      </State>
      <State name="Fight" min_msec="300">
        <Transition to="Run" if="fear > 1"/>
        <Transition to="Roam" after="FAILURE"/>
        <Sequence>
          <Chase within="2" distance="{gap}"/>
          <Script code="fear = fear * 0.9 + 0.7 / (gap + 0.3)"/>
          <Chance probability="0.1"><EmitStimulus kind="shot" range="7"/></Chance>
          <Sleep msec="200"/>
        </Sequence>
      </State>
      <State name="Run" on_entry="fear = fear / 3">
        <Transition to="Roam" after="ANY"/>
        <Timeout msec="900"><Flee distance="6"/></Timeout>
      </State>
    </StateMachine>
  </BehaviorTree>
</root>
