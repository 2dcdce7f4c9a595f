;;; A ghost that sees only the next cells: it catches Pac-Man if he is beside it, and otherwise drifts.
;;;
;;; Each `way` has a direction, whether it is open, and the pacman-distance, ghost-distance and pellet-distance from
;;; that cell. A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model dumb-ghost

  (chunk-type turn wanted)
  (define-chunks prey room)
  (goal-focus (isa turn))

  (p look-for-pacman
     ?way> buffer empty
     =goal>
   ==>
     +way> pacman-distance 0
     =goal> wanted prey)

  (p drift
     ?way> buffer failure
     =goal> wanted prey
   ==>
     +way> open t
     =goal> wanted room)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
