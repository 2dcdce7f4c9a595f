(clear-all)
(define-model scanned
  (sgp :bold-exp :bold-inc :bold-negative :bold-param-mode :bold-positive :bold-scale :bold-settle :neg-bold-exp
       :neg-bold-scale :point-predict)
  (sgp :bold-inc 1.5 :bold-param-mode spm :point-predict (goal imaginal) :bold-scale 0.75)
  (sgp :bold-exp 1.5 :bold-inc 0 :bold-param-mode other :bold-positive -1 :point-predict (pocket))
  (sgp :bold-inc :bold-param-mode :point-predict))
