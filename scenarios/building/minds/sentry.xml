<?xml version="1.0"?>
<!-- The tree says what matters most. A rule set serves each of its four leaves. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Sentry">
    <Parallel success_count="1">
      <listen/>
      <KeepRunningUntilFailure>
        <ReactiveFallback>
          <Sequence>
            <Find kind="person" where="near"/>
            <fight/>
          </Sequence>
          <Sequence>
            <Find kind="disturbance"/>
            <investigate/>
          </Sequence>
          <stand/>
        </ReactiveFallback>
      </KeepRunningUntilFailure>
    </Parallel>
  </BehaviorTree>
</root>
