;;; The number of events that a run gives, for a model that uses each standard module, however it is traced.

(clear-all)

(define-model porter
  (sgp :seed (8 0) :esc t :ul t :epl t :style-warnings nil :v nil)
  (chunk-type duty stage)
  (chunk-type door sign key)
  (define-chunks look read recall answer hear greet rest)
  (add-dm (front isa door sign "a" key "j"))
  (goal-focus-fct (first (define-chunks (isa duty stage look))))
  (p look =goal> stage look ==> =goal> stage read +visual-location> kind text +temporal> isa time)
  (p read =goal> stage read =visual-location> ?visual> state free
     ==> =goal> stage recall +visual> cmd move-attention screen-pos =visual-location)
  (p recall =goal> stage recall =visual> value =sign !eval! (stringp =sign)
     ==> =goal> stage answer +retrieval> sign =sign +imaginal> sign =sign)
  (p answer =goal> stage answer =retrieval> key =key =imaginal>
     ==> =goal> stage hear *imaginal> key =key +manual> cmd press-key key =key)
  (p hear =goal> stage hear =aural-location> ?aural> state free ==> =goal> stage greet +aural> event =aural-location)
  (p greet =goal> stage greet =aural> ?vocal> state free
     ==> *goal> stage rest +vocal> cmd speak string "hi" +temporal> isa clear)
  (p leave =goal> stage rest ?vocal> state free ==> +goal> stage 0 !output! (off duty) !stop!)
  (spp greet :reward 3))

(defun prepare (settings)
  (reset)
  (sgp-fct settings)
  (let ((window (open-exp-window "hall" :visible nil)))
    (install-device window)
    (add-text-to-exp-window window "a" :x 40 :y 40)
    (new-tone-sound 500 0.2 0.4)))

(defmacro tally (&rest forms)
  `(format t "~s~%" (list ,@(loop for form in forms collect `(multiple-value-list ,form)))))

(dolist (settings '((:v nil)
                    (:epl nil)
                    (:v t :trace-detail low)
                    (:v t :trace-detail medium :lhst nil)
                    (:v t :trace-detail high)))
  (format t "~s~%" settings)
  (prepare (append settings '(:trace-filter not)))
  (tally (run 0.2) (run-full-time 0.2) (run-until-time 0.7) (run-n-events 5) (run 10) (run 10) (run-full-time 1)))

;; A rule that is stopped at is counted in two runs.
(prepare '(:v t :trace-filter not :cmdt nil))
(pbreak read)
(tally (run-full-time 1) (run 0.1))

;; A run of a fixed length ends with an event of its own, which a break at that time may come before.
(prepare '(:v nil))
(schedule-break 1)
(tally (run-until-time 1) (run-until-time 2.07))

;; An event that a hook holds back is not counted.
(prepare '(:v nil))
(defun hold (event) (when (> (evt-time event) 1.5) "break"))
(let ((hook (add-pre-event-hook 'hold nil)))
  (tally (run 1) (run 5))
  (delete-event-hook hook))

;; `run` passes the time after its last event in a second run.
(defun note (time) (format t "a run starts or stops at ~d~%" time))
(add-act-r-command "note" 'note)
(monitor-act-r-command "run-start" "note")
(monitor-act-r-command "run-stop" "note")
(prepare '(:v nil))
(tally (run 0.02) (run 0.03))
