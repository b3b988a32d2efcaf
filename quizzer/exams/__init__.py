"""Rosters, papers, regrades, statistics and exports. Start with `exam`, then `issue`, `submit` and `results`.

The class       roster, roster_file
Issuing         exam, exam_file, moments, issue, overview
Printing        handouts, paper_text, offline, feedback_sheet
Sitting online  sitting, embargo, own_work
Taking in       intake, answer_sheet, answer_columns, matching, submit
Marks           results, review, review_text, override, explain, release
Regrading       corrections, regrade
Statistics      stats, measures, doubts, stats_text, class_mistakes
Gradebooks      gradebook, lms_gradebook
Moodle, Canvas  export, lms_items, moodle, canvas
Reading sheets  sheets, cells, excel, markup_tables, headings
Writing files   tables, saving
Every core      workers, marking_pool
"""
