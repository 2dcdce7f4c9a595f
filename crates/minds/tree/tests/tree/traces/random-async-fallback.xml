<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopString queue="x;;y z" value="{vs}" _onHalted="h=(h*3+60)&amp;65535">
<Precondition if="(t&amp;1)==0" else="SUCCESS">
<ParallelAll max_failures="0">
<IfThenElse _onFailure="a+=100" _onHalted="h=(h*3+81)&amp;65535">
<Script code="a+=100" _onSuccess="a+=100" _post="b+=100"/>
<Script code="n=t&amp;3" _successIf="(t&amp;7)&lt;5"/>
</IfThenElse>
<AsyncFallback _onHalted="h=(h*3+39)&amp;65535">
<WasEntryUpdated entry="u" _successIf="(t&amp;2)==2" _skipIf="t&gt;5"/>
</AsyncFallback>
<ScriptCondition code="(t&amp;2)==2" _successIf="(t&amp;3)==1" _while="(t&amp;3)==1" _post="a+=1" _onHalted="h=(h*3+19)&amp;65535"/>
</ParallelAll>
</Precondition>
</LoopString>
</ReactiveSequence></BehaviorTree></root>
