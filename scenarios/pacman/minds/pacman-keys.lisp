;;; Pac-Man played with eyes, ears and hands. It is an ordinary perceptual-motor model: it uses no buffer of the world's.
;;;
;;; The screen shows things of the kinds pacman, ghost, pellet and wall, 40 pixels to a cell. The keys w, a, s and d move.
;;; Each move takes as long as finding things and pressing a key do.

(defparameter *caution* 40 "How near a ghost may come, in pixels each way, before it is fled.")

(define-model keyboard-pacman
  (sgp :er t :randomize-time t)

  (chunk-type play step x y here went)
  (define-chunks pacman ghost pellet wall begin place check steer across upright)
  (goal-focus (step begin))

  (p find-myself
     =goal> step begin
     ?manual> state free
     ?aural-location> buffer empty
   ==>
     +visual-location> kind pacman
     =goal> step place)

  (p look-for-danger
     =goal> step place
     =visual-location> kind pacman  screen-x =x  screen-y =y
   ==>
     !bind! =left (- =x *caution*)
     !bind! =right (+ =x *caution*)
     !bind! =top (- =y *caution*)
     !bind! =bottom (+ =y *caution*)
     +visual-location> kind ghost  >= screen-x =left  <= screen-x =right  >= screen-y =top  <= screen-y =bottom
     =goal> step check  x =x  y =y  here =visual-location)

  (p look-for-food
     =goal> step check  here =here
     ?visual-location> state error
   ==>
     +visual-location> kind pellet  :nearest =here
     =goal> step steer)

  (p go-east
     =goal> step steer  x =x
     =visual-location> kind pellet  > screen-x =x
   ==>
     +manual> cmd press-key  key "d"
     =goal> step begin  went across)

  (p go-west
     =goal> step steer  x =x
     =visual-location> kind pellet  < screen-x =x
   ==>
     +manual> cmd press-key  key "a"
     =goal> step begin  went across)

  (p go-south
     =goal> step steer  y =y
     =visual-location> kind pellet  > screen-y =y
   ==>
     +manual> cmd press-key  key "s"
     =goal> step begin  went upright)

  (p go-north
     =goal> step steer  y =y
     =visual-location> kind pellet  < screen-y =y
   ==>
     +manual> cmd press-key  key "w"
     =goal> step begin  went upright)

  (p flee-east
     =goal> step check  x =x
     =visual-location> kind ghost  < screen-x =x
   ==>
     +manual> cmd press-key  key "d"
     =goal> step begin  went across)

  (p flee-west
     =goal> step check  x =x
     =visual-location> kind ghost  > screen-x =x
   ==>
     +manual> cmd press-key  key "a"
     =goal> step begin  went across)

  (p flee-south
     =goal> step check  y =y
     =visual-location> kind ghost  < screen-y =y
   ==>
     +manual> cmd press-key  key "s"
     =goal> step begin  went upright)

  (p flee-north
     =goal> step check  y =y
     =visual-location> kind ghost  > screen-y =y
   ==>
     +manual> cmd press-key  key "w"
     =goal> step begin  went upright)

  ;; A tone means that the last key ran into a wall.
  (p sidestep-up-or-down
     =goal> step begin  went across
     =aural-location> kind tone
     ?manual> state free
   ==>
     !bind! =key (first (permute-list '("w" "s")))
     +manual> cmd press-key  key =key
     =goal> went upright)

  (p sidestep-left-or-right
     =goal> step begin  went upright
     =aural-location> kind tone
     ?manual> state free
   ==>
     !bind! =key (first (permute-list '("a" "d")))
     +manual> cmd press-key  key =key
     =goal> went across))
