;; The matching traces, reordered actions, slots named by variables, quoted variables and the procedural hooks.
(defun prefer-last (names) (first (last names)))
(defun note-cycle (name) (format t "cycle ~a at ~a~%" name (buffer-slot-value 'goal 'step)))
(defun bonus (name) (if (eq name 'copy) 2 0))
(clear-all)
(define-model clerk
  (sgp :seed (4 0) :esc t :egs 0.3 :ut -5 :crt t :cst t :trace-detail high :style-warnings nil
       :conflict-set-hook prefer-last :cycle-hook note-cycle :utility-offsets bonus)
  (chunk-type form step field name age)
  (define-chunks name age ann start midway end)
  (define-chunks (model-form age 30 name ann))
  (p read-field =goal> step start field =field =field =value ?imaginal> buffer empty
     ==> !output! (=text =double) !bind! =text (format nil "~a" '(=field =value)) !mv-bind! (=double =rest) (floor 7 2)
     +imaginal> =field =value =goal> step midway)
  (p idle =goal> step start !eval! (numberp 'a) ==>)
  (p copy =goal> step midway =imaginal> name =name ==> =goal> step end =imaginal> +retrieval> model-form !stop!)
  (p wait =goal> step midway ?imaginal> - buffer empty ==> =goal> step end)
  (goal-focus (step start field name name ann)))
(run 1)
(sgp :crt nil :cst nil)
(pp)
(whynot read-field)
(run 1)
(spp)
