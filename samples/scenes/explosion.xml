<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <Sequence name="take cover">
        <Remembers kind="explosion" max_age="1" position="{danger}" distance="{danger_distance}"/>
        <EmitEvent event="startled" _onSuccess="safe := danger_distance + 10"/>
        <Flee from="{danger}" distance="{safe}"/>
      </Sequence>
      <ReactiveSequence name="pursue">
        <Remembers max_age="3"/>
        <Chase/>
      </ReactiveSequence>
      <Wander range="20"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
