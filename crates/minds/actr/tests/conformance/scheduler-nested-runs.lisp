;; No run starts inside another, whatever its arguments are.
(clear-all)
(define-model nester)
(defun nest ()
  (dolist (form '((run 1) (run -1) (run-full-time 1) (run-until-time 0.001) (run-n-events 1) (run-n-events -1)
                  (run-until-condition 'nest) (run-until-condition 3) (run-until-action 'nest)))
    (format t "~s~%" (multiple-value-list (eval form)))))
(schedule-event 0.5 'nest :output nil)
(run 1)
