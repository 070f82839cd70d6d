<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Enemy">
  <BehaviorTree ID="Enemy">
    <Sequence>
      <CheckArea />
      <CheckArea />
      <ReactiveFallback>
        <ReactiveSequence>
          <ReactiveFallback>
            <Attack />
            <Chase name="move to player" within="1.48" />
          </ReactiveFallback>
          <Sequence>
            <Chase within="4.46" />
            <PlayerAiming />
          </Sequence>
        </ReactiveSequence>
        <Strafe closing="0.81" />
      </ReactiveFallback>
      <Block />
    </Sequence>
  </BehaviorTree>
</root>
