<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <ReactiveSequence>
        <Remembers max_age="2"/>
        <!-- The game's own leaf. -->
        <HasBreath spent="{spent}" most="4"/>
        <Chase/>
      </ReactiveSequence>
      <Wander range="15"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
