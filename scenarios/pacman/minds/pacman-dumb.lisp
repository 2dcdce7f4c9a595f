;;; Pac-Man that sees only the next cells: it takes a pellet beside it, or else wanders. It never steps onto a ghost.
;;;
;;; Each `way` has a direction, whether it is open, and the pellet-distance and ghost-distance from that cell.
;;; A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model dumb-pacman

  (chunk-type turn wanted)
  (define-chunks food room)
  (goal-focus (isa turn))

  (p look-for-food
     ?way> buffer empty
     =goal>
   ==>
     +way> pellet-distance 0  > ghost-distance 0
     =goal> wanted food)

  (p wander
     ?way> buffer failure
     =goal> wanted food
   ==>
     +way> open t  > ghost-distance 0
     =goal> wanted room)

  (p cornered
     ?way> buffer failure
     =goal> wanted room
   ==>
     +way>)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
