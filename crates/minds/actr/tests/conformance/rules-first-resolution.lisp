;; The first conflict resolution follows every other event at time 0, and selection has hidden events.
(define-model early
  (chunk-type task step)
  (schedule-event-now (lambda () (mod-focus step 1)) :priority -5 :details "late change")
  (p one =goal> step 1 ?retrieval> state free ==> =goal> step 2)
  (goal-focus (isa task step 0)))
(run 0)
(reset)
(add-pre-event-hook (lambda (event) (when (eq (evt-module event) 'procedural) (format t "~a~%" (evt-action event)))))
(run 1)
