<root BTCPP_format="4" main_tree_to_execute="Soldier">
  <BehaviorTree ID="Soldier">
    <Sequence>
      <!-- All start together, so all ask in the same tick. -->
      <ForceSuccess>
        <Timeout msec="5000"><KeepRunningUntilFailure><Wander range="20"/></KeepRunningUntilFailure></Timeout>
      </ForceSuccess>
      <Locate position="{here}" facing="{ahead}"/>
      <Script code="threat := here + ahead * 8"/>
      <ForceSuccess><TakeCover from="{threat}"/></ForceSuccess>
      <Sleep msec="600000"/>
    </Sequence>
  </BehaviorTree>
</root>
