<root BTCPP_format="4" main_tree_to_execute="Sentry">
  <BehaviorTree ID="Sentry">
    <StateMachine initial="Idle">
      <Transition to="Dead" if="health &lt;= 0"/>
      <Transition to="Retreat" if="health &lt; 20"/>

      <State name="Idle" min_msec="1000">
        <Transition to="Patrol"/>
      </State>

      <State name="Patrol">
        <TransitionWhen to="Chase"><Sees/></TransitionWhen>
        <TransitionWhen to="Alert"><Feels/></TransitionWhen>
        <Patrol points="route" speed="0.6" within="1"/>
      </State>

      <State name="Alert">
        <TransitionWhen to="Chase"><Sees/></TransitionWhen>
        <TransitionWhen to="Patrol"><Inverter><Remembers max_age="2"/></Inverter></TransitionWhen>
        <Sequence>
          <ForceSuccess><Timeout msec="3000"><Face hold="true"/></Timeout></ForceSuccess>
          <Chase name="investigate" speed="0.4"/>
        </Sequence>
      </State>

      <!-- The least time carries it round a corner that hides the player for a moment. -->
      <State name="Chase" min_msec="1000">
        <TransitionWhen to="Attack" urgent="true"><Sees within="2"/></TransitionWhen>
        <TransitionWhen to="Alert"><Inverter><Sees/></Inverter></TransitionWhen>
        <Chase within="1.5"/>
      </State>

      <!-- It starts at 2 m and goes on to 2.5 m, so that a step back does not break it off. -->
      <State name="Attack">
        <TransitionWhen to="Alert"><Inverter><Sees/></Inverter></TransitionWhen>
        <TransitionWhen to="Chase"><Inverter><Sees within="2.5" target="{target}"/></Inverter></TransitionWhen>
        <Parallel>
          <Face hold="true"/>
          <KeepRunningUntilFailure>
            <Sequence>
              <Sleep msec="300"/>
              <EmitEvent event="attack" other="{target}" value="5"/>
              <Sleep msec="300"/>
            </Sequence>
          </KeepRunningUntilFailure>
        </Parallel>
      </State>

      <!-- No transition leads out, so only death ends it. -->
      <State name="Retreat">
        <Flee distance="16"/>
      </State>

      <State name="Dead" terminal="true">
        <OnEntry><EmitEvent event="died"/></OnEntry>
      </State>
    </StateMachine>
  </BehaviorTree>
</root>
