;; Partial matching over enough chunks for most to go unscored, then the scores that were skipped.
(clear-all)
(define-model trader
  (sgp :seed (9 0) :esc t :bll 0.5 :mp 1.2 :ans 0.4 :mas 5 :ga 1 :rt -9 :lf 0.05 :trace-detail low :style-warnings nil)
  (chunk-type deal ware town price)
  (chunk-type plan ware left)
  (define-chunks salt wool iron wine north south east)
  (add-dm-fct (loop for i below 150
                    collect `(,(intern (format nil "DEAL-~d" i)) ware ,(random-item '(salt wool iron wine))
                              town ,(random-item '(north south east)) price ,(and (plusp (mod i 7)) i))))
  (set-similarities (salt wine -0.2) (north east -0.4))
  (add-sji (salt deal-3 2.5))
  (set-base-levels (deal-5 40 -100))
  (sdp deal-8 :permanent-noise 1)
  (p by-ware =goal> left =n > left 0 ware =w ?retrieval> state free buffer empty
     ==> !bind! =m (1- =n) =goal> left =m +retrieval> ware =w - town south)
  (p by-price =goal> left =n > left 0 ?retrieval> state free buffer empty
     ==> !bind! =m (1- =n) =goal> left =m +retrieval> town north - price nil)
  (p take =goal> =retrieval> ware =w ==> =goal> ware =w)
  (sgp :er t)
  (goal-focus (ware salt left 25)))
(run 60)
(sdp (deal-0 deal-3 deal-5 deal-8 deal-77 deal-140) :last-retrieval-activation :last-retrieval-time :base-level)
(print (subseq (no-output (whynot-dm deal-1)) 0 5))
(sgp :seed)
