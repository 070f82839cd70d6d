<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Enemy">
  <BehaviorTree ID="Enemy">
    <Sequence>
      <CheckArea />
      <CheckArea />
      <ReactiveFallback>
        <Attack />
        <ReactiveFallback>
          <Attack />
          <PlayerAiming />
        </ReactiveFallback>
        <Strafe closing="1" />
      </ReactiveFallback>
      <ReactiveSequence>
        <PlayerAiming />
        <Block />
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>
</root>
