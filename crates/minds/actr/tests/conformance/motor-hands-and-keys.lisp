;; Moving the hands over the keyboard, preparing without executing, and faulty requests.
(clear-all)
(defmacro steps (&rest requests)
  `(loop for request in ',requests for n from 0
         do (p-fct `(,(intern (format nil "STEP~d" n)) =goal> n ,n ?manual> preparation free
                     ==> +manual> ,@request =goal> n ,(1+ n)))))
(define-model typist
  (sgp :seed (7 0) :trace-detail high :randomize-time 4 :lhst nil :rhst nil :style-warnings nil)
  (chunk-type drill n)
  (define-chunks (d n 0))
  (install-device '("motor" "keyboard"))
  (steps (cmd execute) (cmd press-key key "[") (cmd press-key key "p") (cmd press-key key delete) (cmd press-key key "f1")
         (cmd hand-to-home) (cmd hand-to-keypad) (cmd press-key key keypad-plus) (cmd press-key key "j")
         (cmd point-hand-at-key hand left to-key "w") (cmd peck hand left finger index r 2 theta -1.57)
         (cmd prepare style ply hand left finger ring r 1 theta 1.57) (cmd execute)
         (cmd prepare style punch hand left finger ring) (cmd execute) (cmd hand-to-home hand left)
         (cmd punch - hand left finger ring) (cmd press-key key "a" key "b") (cmd prepare hand left) (cmd wave)
         (cmd hand-to-mouse) (cmd move-cursor loc d))
  (goal-focus d))
(run 10)
(buffer-status manual)
