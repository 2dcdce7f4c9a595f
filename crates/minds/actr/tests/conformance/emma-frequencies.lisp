;; EMMA with varied times, registered frequencies, a placed gaze, and auto-attend.
(clear-all)
(require-extra "emma")
(define-model skimmer
  (sgp :seed (12 0) :emma t :randomize-time t :auto-attend t :style-warnings nil :vis-obj-freq 0.01)
  (chunk-type job)
  (p next ?visual> state free ?visual-location> state free - state error ?emma> preparation free
     ==> +visual-location> :attended nil screen-x lowest))
(register-feature-frequency "the" 0.6)
(register-feature-frequency "the" 2)
(set-eye-location '(30 20))
(let ((w (open-exp-window "Line" :visible nil :x 0 :y 0)))
  (install-device w)
  (add-text-to-exp-window w "the quixotic" :x 20 :y 20)
  (add-text-to-exp-window w "the end" :x 500 :y 90))
(run 3)
(print (current-eye-location))
(buffer-status emma)
(sgp :seed)
