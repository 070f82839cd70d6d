<root BTCPP_format="4" main_tree_to_execute="Alien">
  <BehaviorTree ID="Alien">
    <ReactiveFallback>
      <ReactiveSequence name="fight">
        <!-- It notices only the player and asteroids, and Sees gives the nearest. -->
        <Sees within="{weapon_range}" target="{target}"/>
        <Parallel>
          <Face agent="{target}" hold="true"/>
          <Flee name="back away" agent="{target}" distance="1000" speed="0.4"/>
          <KeepRunningUntilFailure>
            <ForceSuccess>
              <Cooldown msec="500"><EmitEvent event="fire" other="{target}"/></Cooldown>
            </ForceSuccess>
          </KeepRunningUntilFailure>
        </Parallel>
      </ReactiveSequence>
      <Chase faction="{player_faction}"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
