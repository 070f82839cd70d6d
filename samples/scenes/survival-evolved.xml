<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Enemy">
  <BehaviorTree ID="Enemy">
    <Sequence>
      <Sequence>
        <Sequence>
          <CheckArea />
          <CheckArea />
          <ReactiveFallback>
            <Attack />
            <PlayerAiming />
            <Chase within="1.28" />
          </ReactiveFallback>
        </Sequence>
        <PlayerAiming />
      </Sequence>
      <Sequence>
        <Block />
        <Sequence>
          <ReactiveSequence>
            <Throw />
            <Flee distance="4.41" />
          </ReactiveSequence>
          <Attack />
        </Sequence>
      </Sequence>
    </Sequence>
  </BehaviorTree>
</root>
