<!-- Uses most of the bytecode. soldier-v1.bt was compiled from it with stubs, so leave it as it is. -->
<root BTCPP_format="4" main_tree_to_execute="Soldier">
  <BehaviorTree ID="Soldier">
    <StateMachine>
      <Transition to="Dead" if="health &lt; -60"/>
      <Transition to="Hurt" on="hit"/>
      <State name="Fight" min_msec="200" on_entry="mood := 'angry'; spot.x += 1">
        <TransitionWhen to="Hurt" after="FAILURE"><Chance probability="0.2"><AlwaysSuccess/></Chance></TransitionWhen>
        <OnExit><EmitEvent event="ceasefire" value="{health}"/></OnExit>
        <RandomChoice weights="2; 1; mood == 'angry' ? 1 : 0">
          <SubTree ID="Volley" shots="3" _autoremap="true"/>
          <Cooldown msec="300"><Timeout msec="100"><Throw/></Timeout></Cooldown>
          <Parallel success_count="1"><Delay delay_msec="50"><Duck/></Delay><Sleep msec="120"/></Parallel>
        </RandomChoice>
      </State>
      <State name="Hurt" on_entry="health -= 7.5">
        <Transition to="Fight" after="ANY"/>
        <Switch2 variable="{mood}" case_1="calm" case_2="angry">
          <RunOnce><EmitEvent event="sigh"/></RunOnce>
          <Sleep msec="60" _onHalted="mood = 'calm'"/>
          <AlwaysFailure/>
        </Switch2>
      </State>
      <State name="Dead" terminal="true"/>
    </StateMachine>
  </BehaviorTree>
  <BehaviorTree ID="Volley">
    <Repeat num_cycles="{shots}">
      <SequenceWithMemory>
        <Precondition if="(fired &amp; 7) != 7 || !jammed"><Fire _post="fired += 1"/></Precondition>
        <Script code="shots = shots > 2 ? 2 : 3"/>
      </SequenceWithMemory>
    </Repeat>
  </BehaviorTree>
</root>
