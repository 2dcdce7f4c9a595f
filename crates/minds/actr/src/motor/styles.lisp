;;; What a program builds its own movement styles from. It is loaded when one first asks for it.

(defclass motor-module () ())

(defclass movement-style ()
  ((style-name :accessor style-name :initarg :style-name :initform nil)
   (feature-slots :accessor feature-slots :initarg :feature-slots :initform nil)
   (request-spec :accessor request-spec :initarg :request-spec :initform nil)
   (request-time :accessor request-time :initform (mp-time))
   (fprep-time :accessor fprep-time :initform nil)
   (exec-time :accessor exec-time :initform nil)
   (finish-time :accessor finish-time :initform nil)))

(defvar %motor-module (make-instance 'motor-module))

(defun %motor-setting (name) (first (no-output (sgp-fct (list name)))))
(defmethod feat-prep-time ((module motor-module)) (%motor-setting :motor-feature-prep-time))
(defmethod init-time ((module motor-module)) (%motor-setting :motor-initiation-time))
(defmethod burst-time ((module motor-module)) (%motor-setting :motor-burst-time))
(defmethod peck-fitts-coeff ((module motor-module)) (%motor-setting :peck-fitts-coeff))
(defmethod mouse-fitts-coeff ((module motor-module)) (%motor-setting :cursor-fitts-coeff))
(defmethod key-closure-time ((module motor-module)) (%motor-setting :key-closure-time))
(defmethod fitts ((module motor-module) coefficient distance &optional (width 1.0))
  (%motor-fitts coefficient distance width))
(defmethod check-jam ((module motor-module)) (%motor-jammed))
(defmethod prepare-movement ((module motor-module) movement) (%motor-prepare movement))

(defmethod punch ((module motor-module) &key hand finger request-spec) (%motor-order 'punch hand finger))
(defmethod peck ((module motor-module) &key hand finger r theta request-spec) (%motor-order 'peck hand finger r theta))
(defmethod peck-recoil ((module motor-module) &key hand finger r theta request-spec)
  (%motor-order 'peck-recoil hand finger r theta))
(defmethod press-key ((module motor-module) &key key request-spec) (%motor-order 'press-key key))

(defgeneric feat-differences (movement last))
(defgeneric compute-exec-time (module movement))
(defgeneric queue-output-events (module movement))

(defmethod num-possible-feats ((movement movement-style))
  (1+ (length (feature-slots movement))))

(defmethod num-to-prepare ((movement movement-style))
  (1+ (count-if-not (lambda (slot) (member (slot-value movement slot) '(nil :dummy))) (feature-slots movement))))

(defmethod compute-finish-time ((module motor-module) (movement movement-style))
  (+ (burst-time module) (exec-time movement)))

(defun %motor-preparation-time (movement last)
  (let ((features (if (and last (eq (style-name last) (style-name movement)))
                      (feat-differences movement last)
                      (num-to-prepare movement))))
    (setf (fprep-time movement) (randomize-time (* features (feat-prep-time %motor-module))))))

(defun %motor-carry-out (movement)
  (setf (exec-time movement) (compute-exec-time %motor-module movement)
        (finish-time movement) (compute-finish-time %motor-module movement))
  (queue-output-events %motor-module movement)
  (finish-time movement))

(defun %motor-keyword (name) (intern (symbol-name name) :keyword))

(defun check-specs (style &rest values)
  (unless (every #'identity values)
    (model-warning "NIL specification passed to a PM command ~S: ~S" style values)
    t))

(defmacro %motor-style (name parent &rest features)
  `(progn
     (defclass ,name (,(or parent 'movement-style))
       ,(loop for slot in features collect `(,slot :accessor ,slot :initarg ,(%motor-keyword slot) :initform nil))
       (:default-initargs :style-name ,(%motor-keyword name) :feature-slots ',features))
     (defmethod ,name ((%module motor-module) &rest %given &key ,@features request-spec)
       (or (check-jam %module)
           (check-specs ',name ,@features)
           (prepare-movement %module (apply #'make-instance ',name %given))))))

(defun %motor-command (spec) (third (first (chunk-spec-slot-spec spec 'cmd))))

(defun %motor-request (module spec all)
  (loop with style = (%motor-command spec)
        for slot in (feature-slots (make-instance style))
        for wanted = (or all (slot-in-chunk-spec-p spec slot))
        for value = (and wanted (verify-single-explicit-value spec slot :motor style))
        when (and wanted (not value))
          return (model-warning "~s request aborted because feature ~s is missing or specified multiple times" style slot)
        when value
          append (list (%motor-keyword slot) value) into given
        finally (schedule-event-now style :module :motor :output 'low :params (list* module :request-spec spec given)
                                          :details (format nil "~a ~{~a~^ ~}" style given))))

(defun handle-style-request (module spec) (%motor-request module spec t))
(defun handle-partial-style-request (module spec) (%motor-request module spec nil))

(defun handle-simple-command-request (module spec &optional (output 'low))
  (let ((command (%motor-command spec)))
    (when (fboundp command)
      (schedule-event-now command :module :motor :output output :params (list module spec) :details (string command)))))

(defun medium-output-command-request (module spec) (handle-simple-command-request module spec 'medium))
