;;; Learning a vocabulary from flash cards. Each round asks for the meaning of every word and then shows it.
;;; Ten minutes after the last round comes a test.

(load-act-r-model (merge-pathnames "model.lisp" *load-truename*))

(defparameter *pause* 0 "Seconds between rounds.")
(defparameter *delay* 600 "Seconds before the final test.")

(defvar *answer* nil)
(defvar *answered-at* nil)

(defun give-answer (meaning)
  (setf *answer* meaning
        *answered-at* (mp-time)))

(defun make-cards (count)
  (loop for number from 1 to count
        collect (list (format nil "word ~d" number) (format nil "meaning ~d" number))))

(defun ask (card)
  "The seconds that a right answer took, or nil."
  (let ((start (mp-time)))
    (setf *answer* nil)
    (mod-focus-fct `(step ask cue ,(first card) shown nil))
    (run-full-time 6)
    (when (equal *answer* (second card))
      (- *answered-at* start))))

(defun show (card)
  (mod-focus-fct `(step study cue ,(first card) shown ,(second card)))
  (run-full-time 2))

(defun quiz (cards &key feedback)
  "The share of right answers and their mean time, which is nil if there were none."
  (let ((times (loop for card in (permute-list cards)
                     for time = (ask card)
                     when feedback do (show card)
                     when time collect time)))
    (list (/ (length times) (length cards))
          (and times (/ (reduce #'+ times) (length times))))))

(defun learn-words (count rounds)
  (reset)
  (let ((cards (make-cards count)))
    (mapc #'show (permute-list cards))
    (values (loop repeat rounds
                  when (plusp *pause*) do (run-full-time *pause*)
                  collect (quiz cards :feedback t))
            (progn (run-full-time *delay*)
                   (first (quiz cards))))))
