<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<AsyncFallback _onFailure="c+=10" _onHalted="h=(h*3+87)&amp;65535">
<LoopString queue="x;;y z" value="{vs}" _successIf="(t&amp;7)&lt;5" _onHalted="h=(h*3+48)&amp;65535">
<LoopBool queue="true;0" value="{vb}" _post="b+=10">
<SequenceWithMemory _onHalted="h=(h*3+45)&amp;65535">
<ScriptCondition code="(t&amp;1)==0"/>
</SequenceWithMemory>
</LoopBool>
</LoopString>
</AsyncFallback>
</ReactiveSequence></BehaviorTree></root>
