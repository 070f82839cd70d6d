<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <StateMachine initial="Watch">
      <State name="Watch">
        <TransitionWhen to="Alarm"><Sees/></TransitionWhen>
        <TransitionWhen name="told" to="Cover"><Remembers/></TransitionWhen>
        <TransitionWhen to="Suspicious"><Suspects at_least="0.25" position="{glimpse}"/></TransitionWhen>
        <Sequence>
          <RunOnce><Locate position="{post}" facing="{watched}"/></RunOnce>
          <MoveTo goal="{post}" speed="0.5"/>
          <Face direction="{watched}" hold="true"/>
        </Sequence>
      </State>

      <State name="Suspicious" min_msec="2000">
        <TransitionWhen to="Alarm" urgent="true"><Sees/></TransitionWhen>
        <TransitionWhen name="told" to="Cover" urgent="true"><Remembers/></TransitionWhen>
        <Transition to="Investigate"/>
        <Face position="{glimpse}" hold="true"/>
      </State>

      <State name="Investigate">
        <TransitionWhen to="Alarm"><Sees/></TransitionWhen>
        <TransitionWhen name="told" to="Cover"><Remembers/></TransitionWhen>
        <Transition to="GiveUp" after="ANY"/>
        <Sequence>
          <MoveTo goal="{glimpse}" speed="0.3" within="2"/>
          <Sleep msec="2000"/>
        </Sequence>
      </State>

      <State name="Alarm">
        <Transition to="Cover" after="ANY"/>
        <Sequence>
          <Tell range="40"/>
          <Timeout msec="700"><Face hold="true"/></Timeout>
        </Sequence>
      </State>

      <!-- Low cover to look over is best, but any wall will do. -->
      <State name="Cover">
        <Transition to="Flank" after="ANY"/>
        <Sequence>
          <Fallback><TakeCover peek_height="1.6"/><TakeCover/></Fallback>
          <Timeout msec="4000"><Face hold="true"/></Timeout>
        </Sequence>
      </State>

      <State name="Flank">
        <Transition to="Search" after="ANY"/>
        <Sequence>
          <Flank distance="6" min_angle="45" max_path_cost="70"/>
          <Face/>
        </Sequence>
      </State>

      <State name="Search">
        <TransitionWhen to="Alarm"><Sees/></TransitionWhen>
        <Transition to="GiveUp" after="ANY"/>
        <Search places="2" speed="0.6" max_path_cost="70"/>
      </State>

      <State name="GiveUp">
        <Transition to="Watch" after="ANY"/>
        <Forget everything="true"/>
      </State>
    </StateMachine>
  </BehaviorTree>
</root>
