<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopString queue="x;;y z" value="{vs}" _onHalted="h=(h*3+79)&amp;65535">
<AsyncSequence _onHalted="h=(h*3+25)&amp;65535">
<AsyncFallback _onHalted="h=(h*3+14)&amp;65535">
<SetBlackboard value="{t}" output_key="u" _skipIf="true"/>
<SequenceWithMemory _onHalted="h=(h*3+55)&amp;65535">
<Script code="a+=10" _onHalted="h=(h*3+44)&amp;65535"/>
</SequenceWithMemory>
</AsyncFallback>
</AsyncSequence>
</LoopString>
</ReactiveSequence></BehaviorTree></root>
