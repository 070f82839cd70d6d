<root BTCPP_format="4" main_tree_to_execute="Enemy">
  <BehaviorTree ID="Enemy">
    <Sequence>
      <CheckArea/>
      <Chase name="move to player" within="1.2"/>
      <Attack/>
    </Sequence>
  </BehaviorTree>
</root>
