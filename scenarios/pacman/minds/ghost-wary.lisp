;;; A ghost that hunts Pac-Man but keeps a cell between itself and the other ghosts, so that they come from
;;; different sides. Where it cannot, it simply steps closer.
;;;
;;; Each `way` has a direction, whether it is open, and the pacman-distance, ghost-distance and pellet-distance from
;;; that cell. A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model wary-ghost

  (chunk-type turn wanted)
  (define-chunks space room)
  (goal-focus (isa turn))

  (p look-for-pacman
     ?way> buffer empty
     =goal>
   ==>
     +way> open t  > ghost-distance 1  pacman-distance lowest
     =goal> wanted space)

  (p crowd-in
     ?way> buffer failure
     =goal> wanted space
   ==>
     +way> open t  pacman-distance lowest
     =goal> wanted room)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
