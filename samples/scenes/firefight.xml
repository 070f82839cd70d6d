<root BTCPP_format="4" main_tree_to_execute="Soldier">
  <BehaviorTree ID="Soldier">
    <StateMachine initial="Idle">
      <Transition to="Dead" if="health &lt;= 0"/>
      <Transition to="Hit" on="hit" urgent="false"/>
      <TransitionWhen to="Board" urgent="false"><Hears kind="transport" faction="{side}"/></TransitionWhen>
      <TransitionWhen to="Flee" if="!boarding" urgent="false"><SubTree ID="Danger" _autoremap="true"/></TransitionWhen>

      <State name="Idle">
        <TransitionWhen to="Attack"><Sees faction="{enemy}"/></TransitionWhen>
        <TransitionWhen to="Flee">
          <Hears kind="impact" position="{danger}" distance="{danger_distance}"/>
        </TransitionWhen>
        <ReactiveFallback>
          <Chase name="go to the gunfire" kind="shot" faction="{enemy}" speed="0.5"/>
          <Wander range="6" speed="0.3"/>
        </ReactiveFallback>
      </State>

      <State name="Attack">
        <TransitionWhen to="Idle"><Inverter><Remembers faction="{enemy}" max_age="2"/></Inverter></TransitionWhen>
        <Parallel>
          <Face faction="{enemy}" hold="true"/>
          <KeepRunningUntilFailure>
            <ForceSuccess><SubTree ID="Fire" _autoremap="true"/></ForceSuccess>
          </KeepRunningUntilFailure>
        </Parallel>
      </State>

      <!-- It runs 6 m, and then turns back to look. -->
      <State name="Flee" on_entry="safe := danger_distance + 6">
        <Transition to="Idle" after="ANY"/>
        <Sequence>
          <ForceSuccess>
            <Timeout msec="4000"><Flee from="{danger}" distance="{safe}"/></Timeout>
          </ForceSuccess>
          <Sleep msec="500"/>
          <Face position="{danger}"/>
        </Sequence>
      </State>

      <State name="Hit" min_msec="700">
        <Transition to="Idle"/>
        <Face kind="shot" faction="{enemy}" hold="true"/>
      </State>

      <State name="Board" on_entry="boarding := true" on_exit="boarding := false">
        <TransitionWhen to="Idle"><Inverter><Hears kind="transport" faction="{side}"/></Inverter></TransitionWhen>
        <Sequence>
          <Chase kind="transport" within="3.5"/>
          <EmitEvent event="board"/>
        </Sequence>
      </State>

      <State name="Dead" terminal="true">
        <OnEntry><EmitEvent event="died"/></OnEntry>
      </State>
    </StateMachine>
  </BehaviorTree>

  <!-- Succeeds with the place to run from. A warning comes first, so who has heard one does not shout. -->
  <BehaviorTree ID="Danger">
    <Fallback>
      <Remembers kind="explosion" max_age="1" position="{danger}" distance="{danger_distance}"/>
      <Remembers kind="warning" faction="{side}" max_age="1.5" position="{danger}" distance="{danger_distance}"/>
      <Sequence>
        <Sees kind="rocket" faction="{enemy}" position="{danger}" distance="{danger_distance}"/>
        <ForceSuccess>
          <Cooldown msec="2000"><EmitEvent event="shout"/></Cooldown>
        </ForceSuccess>
      </Sequence>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Fire">
    <Sequence>
      <Sleep msec="600"/>
      <Sees faction="{enemy}" target="{target}" position="{aim_point}" distance="{range}"/>
      <Fallback>
        <Cooldown msec="6000" _failureIf="rockets == 0 || range &lt; 12">
          <Sequence>
            <EmitStimulus kind="rocket" visible="true" audible="false" range="30" lifetime="1"/>
            <Sleep msec="1000"/>
            <EmitEvent event="launch" _onSuccess="rockets -= 1"/>
          </Sequence>
        </Cooldown>
        <Sequence>
          <EmitStimulus kind="shot" range="50"/>
          <EmitEvent event="fire" other="{target}"/>
        </Sequence>
      </Fallback>
    </Sequence>
  </BehaviorTree>
</root>
