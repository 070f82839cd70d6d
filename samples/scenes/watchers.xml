<root BTCPP_format="4" main_tree_to_execute="Watcher">
  <!-- It only turns to watch an intruder, so nothing takes back an order from the game. -->
  <BehaviorTree ID="Watcher">
    <Parallel>
      <KeepRunningUntilFailure>
        <ForceSuccess><Wander range="20"/></ForceSuccess>
      </KeepRunningUntilFailure>
      <KeepRunningUntilFailure>
        <ForceSuccess><Face hold="true"/></ForceSuccess>
      </KeepRunningUntilFailure>
    </Parallel>
  </BehaviorTree>
</root>
