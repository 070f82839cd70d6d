<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <ReactiveSequence name="pursue">
        <!-- True while an intruder is in sight, and for 3 s more. -->
        <Remembers max_age="3"/>
        <Chase/>
      </ReactiveSequence>
      <Wander range="20"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
