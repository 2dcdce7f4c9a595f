<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopString queue="x;;y z" value="{vs}" _post="b+=1">
<ReactiveFallback>
<WaitValueUpdate entry="u" _skipIf="(t&amp;7)&lt;5">
<ForceFailure _successIf="(t&amp;3)==1">
<Script code="b+=1" _skipIf="true" _onHalted="h=(h*3+51)&amp;65535"/>
</ForceFailure>
</WaitValueUpdate>
</ReactiveFallback>
</LoopString>
</ReactiveSequence></BehaviorTree></root>
