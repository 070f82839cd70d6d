<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <Sleep name="doze" msec="3600000"/>
  </BehaviorTree>
</root>
