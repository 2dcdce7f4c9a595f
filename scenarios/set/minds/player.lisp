;;; A player of Set!, after the account in Taatgen, van Oploo, Braaksma and Niemantsverdriet (2003).
;;;
;;; It takes a card at random and looks for a second that is like it, in colour first of all. While memory is asked
;;; whether that pair has been tried, it works out the third card. Then it looks for that card, and clicks on all three
;;; if it is there.
;;;
;;; Where the two cards differ, the third value is a fact to retrieve, so it must wait until memory is free. That makes
;;; a beginner. With :epl on, production compilation builds the facts into rules that need no memory: an expert.

(defun pair-of (one other)
  "The same number for two cards, whichever comes first."
  (+ (* 100 (min one other)) (max one other)))

(defmacro predicting (feature result next)
  "The rules that put the third card's FEATURE into the goal's slot RESULT, and go on to the feature NEXT."
  (flet ((name (verb) (intern (format nil "~a-~a" verb feature))))
    `(progn
       (p ,(name 'same)
          =goal> step compare  feature ,feature  ,feature =value  second =id
          =visual> id =id  ,feature =value
        ==>
          =visual>
          =goal> feature ,next  ,result =value)

       (p ,(name 'different)
          =goal> step compare  feature ,feature  ,feature =one  second =id
          =visual> id =id  ,feature =other  - ,feature =one
        ==>
          =visual>
          =goal> step ask  first-value =one  second-value =other)

       (p ,(name 'recall)
          =goal> step recall  feature ,feature
          =retrieval> third =value
        ==>
          =goal> step compare  feature ,next  ,result =value))))

(define-model set-player
  ;; Utilities are fixed, and only rank the rules: asking memory 0, waiting for it 1, a compiled rule 2, and
  ;; dropping a pair that was tried 3.
  (sgp :esc t :er t :lf 0.5 :nu 2)

  ;; `first` and `second` are cards' ids, and the plain features are the first card's. `last` is the place of the second,
  ;; and `alike` is in how many of colour and shape it was chosen to match.
  (chunk-type try step deal pair first second last alike feature first-value second-value
    color shape filling number third-color third-shape third-filling third-number)
  (chunk-type third-value one other third)
  (chunk-type seen-card id place picked)
  (define-chunks begin survey choose look-first note-first look-second note-second compare ask wait recall look-third
    tried reach aim click tidy color shape filling number done card diamond wiggle solid shaded open)

  ;; The rule of the game, as facts such as RED-AND-BLUE. With a base level of their own, :blc is the pairs' alone.
  (dolist (values '((red green blue) (diamond oval wiggle) (solid shaded open) (1 2 3)))
    (dolist (one values)
      (dolist (other (remove one values))
        (let ((name (intern (format nil "~a-AND-~a" one other)))
              (third (first (remove one (remove other values)))))
          (add-dm-fct `((,name one ,one  other ,other  third ,third)))
          (set-base-levels-fct `((,name 0)))))))

  (start-hand-at-mouse)
  (goal-focus (step begin))

  ;; Pairs are remembered with a mark of this deal, so those of earlier games do not count.
  (p sit-down
     =goal> step begin
   ==>
     !bind! =deal (act-r-random 1000000000)
     =goal> step survey  deal =deal)

  ;;; The first card

  (p survey-table
     =goal> step survey
   ==>
     +visual-location> kind card  place highest
     =goal> step choose)

  (p choose-first
     =goal> step choose
     =visual-location> place =cards
     ?visual-location> buffer requested
   ==>
     !bind! =place (1+ (act-r-random =cards))
     +visual-location> kind card  place =place
     =goal> step look-first)

  (p attend-first
     =goal> step look-first
     =visual-location>
     ?visual-location> buffer requested
   ==>
     +visual> cmd move-attention  screen-pos =visual-location
     =goal> step note-first)

  (p note-first
     =goal> step note-first
     =visual> id =id  color =color  shape =shape  filling =filling  number =number
   ==>
     +visual-location> kind card  color =color  shape =shape  - id =id  place lowest
     =goal> step look-second  alike 2  first =id  color =color  shape =shape  filling =filling  number =number)

  ;;; The second card: each of the same colour and shape in turn, then the others of that colour, and then the rest

  (p attend-second
     =goal> step look-second
     =visual-location> place =place
     ?visual-location> buffer requested
   ==>
     +visual> cmd move-attention  screen-pos =visual-location
     =goal> step note-second  last =place)

  (p turn-to-other-shapes
     =goal> step look-second  alike 2  color =color  shape =shape
     ?visual-location> buffer failure
   ==>
     +visual-location> kind card  color =color  - shape =shape  place lowest
     =goal> alike 1)

  (p turn-to-other-colors
     =goal> step look-second  alike 1  color =color
     ?visual-location> buffer failure
   ==>
     +visual-location> kind card  - color =color  place lowest
     =goal> alike 0)

  (p give-up-first
     =goal> step look-second  alike 0
     ?visual-location> buffer failure
   ==>
     =goal> step survey)

  (p check-pair
     =goal> step note-second  deal =deal  first =first
     =visual> id =second  - id =first
   ==>
     !bind! =pair (pair-of =first =second)
     +retrieval> step tried  deal =deal  pair =pair
     =visual>
     =goal> step compare  feature color  second =second  pair =pair)

  ;; A pair that was tried is dropped, at any step of the prediction.
  (p next-of-same-shape
     =goal> pair =pair  alike 2  first =first  color =color  shape =shape  last =last
     =retrieval> pair =pair
   ==>
     -visual>
     +visual-location> kind card  color =color  shape =shape  - id =first  > place =last  place lowest
     =goal> step look-second)

  (p next-of-same-color
     =goal> pair =pair  alike 1  color =color  shape =shape  last =last
     =retrieval> pair =pair
   ==>
     -visual>
     +visual-location> kind card  color =color  - shape =shape  > place =last  place lowest
     =goal> step look-second)

  (p next-of-other-color
     =goal> pair =pair  alike 0  color =color  last =last
     =retrieval> pair =pair
   ==>
     -visual>
     +visual-location> kind card  - color =color  > place =last  place lowest
     =goal> step look-second)

  (spp (next-of-same-shape next-of-same-color next-of-other-color) :u 3)

  ;;; The third card

  (predicting color third-color shape)
  (predicting shape third-shape filling)
  (predicting filling third-filling number)
  (predicting number third-number done)

  (p ask-memory
     =goal> step ask  first-value =one  second-value =other
   ==>
     +retrieval> one =one  other =other
     =goal> step recall)

  ;; If `ask-memory` tested that memory is free, so would the rules compiled from it. So waiting is a rule of its own.
  (p wait-for-memory
     =goal> step ask
     ?retrieval> state busy
   ==>
     =goal> step wait)

  (spp wait-for-memory :u 1)

  (p stop-waiting
     =goal> step wait
     =visual>
     ?retrieval> state free
   ==>
     =visual>
     =goal> step ask)

  (p look-for-third
     =goal> step compare  feature done
            third-color =color  third-shape =shape  third-filling =filling  third-number =number
     ?retrieval> state free
   ==>
     -visual>
     +visual-location> kind card  color =color  shape =shape  filling =filling  number =number
     =goal> step look-third)

  ;; The old goal goes into memory, where `check-pair` will find it.
  (p miss-third
     =goal> step look-third  deal =deal
     ?visual-location> buffer failure
   ==>
     =goal> step tried
     +goal> step survey  deal =deal)

  (p find-third
     =goal> step look-third
     =visual-location>
     ?visual-location> buffer requested
   ==>
     +manual> cmd move-cursor  loc =visual-location
     =goal> step click)

  ;;; The claim

  (p click
     =goal> step click
   ==>
     +manual> cmd click-mouse
     =goal> step reach)

  (p reach-for-first
     =goal> step reach  first =id
   ==>
     +visual-location> id =id
     =goal> step aim  first nil)

  (p reach-for-second
     =goal> step reach  first nil  second =id
   ==>
     +visual-location> id =id
     =goal> step aim  second nil)

  (p aim
     =goal> step aim
     =visual-location>
     ?visual-location> buffer requested
   ==>
     +manual> cmd move-cursor  loc =visual-location
     =goal> step click)

  ;; If a rival took one of the three, the others are still picked, and must be put back.
  (p look-for-picks
     =goal> step reach  first nil  second nil
     ?manual> state free
   ==>
     +visual-location> kind card  picked t
     =goal> step tidy)

  (p put-back
     =goal> step tidy
     =visual-location>
     ?visual-location> buffer requested
   ==>
     +manual> cmd move-cursor  loc =visual-location
     =goal> step click)

  (p search-again
     =goal> step tidy
     ?visual-location> buffer failure
   ==>
     =goal> step survey)

  ;; No other rule fits, and nothing is under way: the cards have changed before its eyes.
  (p start-afresh
     =goal> deal =deal
     ?visual> state free
     ?retrieval> state free
     ?manual> state free
   ==>
     -visual>
     -retrieval>
     +goal> step reach  deal =deal)

  (spp start-afresh :u -1))
