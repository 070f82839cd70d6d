<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Enemy">
  <BehaviorTree ID="Enemy">
    <ReactiveFallback>
      <Sequence>
        <ReactiveFallback>
          <ReactiveSequence>
            <Attack />
            <Block />
          </ReactiveSequence>
          <PlayerAiming />
          <Attack />
        </ReactiveFallback>
        <ReactiveFallback>
          <ReactiveSequence>
            <PlayerAiming />
            <Block />
          </ReactiveSequence>
          <PlayerAiming />
        </ReactiveFallback>
      </Sequence>
      <Sequence>
        <Sequence>
          <CheckArea />
          <Chase name="move to player" within="4.43" />
        </Sequence>
        <Chase name="move to player" within="0.8" />
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
