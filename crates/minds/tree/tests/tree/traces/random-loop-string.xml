<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<Repeat num_cycles="3" _successIf="(t&amp;2)==2" _onSuccess="a+=100" _onHalted="h=(h*3+37)&amp;65535">
<LoopString queue="x;;y z" value="{vs}" _skipIf="(t&amp;2)==2">
<LoopBool queue="true;0" value="{vb}" _onSuccess="b+=1" _onHalted="h=(h*3+24)&amp;65535">
<ReactiveFallback _onFailure="b+=100" _onHalted="h=(h*3+37)&amp;65535">
<Script code="b+=1" _while="t&lt;13" _onFailure="a+=100"/>
<ScriptCondition code="(t&amp;1)==0" _onHalted="h=(h*3+5)&amp;65535"/>
<ScriptCondition code="(t&amp;2)==2" _while="(a&amp;1)==0"/>
</ReactiveFallback>
</LoopBool>
</LoopString>
</Repeat>
</ReactiveSequence></BehaviorTree></root>
