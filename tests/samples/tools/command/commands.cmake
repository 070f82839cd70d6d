# Runs `throng compile` and `throng tick` as a user would.
function(expect status pattern)
  execute_process(COMMAND ${THRONG} ${ARGN} WORKING_DIRECTORY ${WORK}
    RESULT_VARIABLE got OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT got STREQUAL status OR NOT "${out}${err}" MATCHES "${pattern}")
    message(FATAL_ERROR "throng ${ARGN}: status ${got}, wanted ${status} and ${pattern}\n${out}${err}")
  endif()
endfunction()

file(WRITE ${WORK}/flee.xml [[<root BTCPP_format="4"><BehaviorTree ID="Main">
<ReactiveFallback>
  <ReactiveSequence _skipIf="brave"><Afraid/><Flee/></ReactiveSequence>
  <Patrol/>
</ReactiveFallback></BehaviorTree></root>]])
set(leaves --leaf Afraid=FS --leaf Flee=RS --leaf Patrol=R)

expect(0 "^tick,node,what
1,Afraid,failure
1,Patrol,running
1,root,running
2,Patrol,halted
2,Afraid,success
2,Flee,running
2,root,running
3,Afraid,success
3,Flee,success
3,root,success
$" tick flee.xml --ticks 3 ${leaves} --set brave=false)
expect(0 "\n2,ReactiveSequence,skipped\n2,Patrol,running\n" tick flee.xml --ticks 2 ${leaves} --set 2:brave=true --all)
expect(2 "flee.xml:3: unknown node \"Afraid\"" tick flee.xml)
expect(0 "flee.xml:3: warning: entry \"brave\" is read" compile flee.xml --stub-unknown)
expect(2 "letters" tick flee.xml --leaf Afraid=X)
expect(2 "no entry \"bold\"" tick flee.xml ${leaves} --set bold=1)

expect(2 "flee.xml:3: unknown node" compile flee.xml)
expect(0 "nodes 5" compile flee.xml --stub-unknown -o flee.bt --dot flee.dot --groot models.xml)
expect(0 "call Afraid +# Afraid, flee.xml:3" compile flee.bt --list)
expect(2 "also an input" compile flee.xml --stub-unknown -o flee.xml)
expect(2 "missing.xml: cannot read" compile missing.xml)
