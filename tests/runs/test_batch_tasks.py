from fakes.rounds import Round, said, short_tasks
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.batch_tasks import current_task_set, named_task_set


def test_a_batch_with_answers_keeps_its_edition_of_a_shipped_set(tmp_path):
    played, project = Round(tmp_path, short_tasks(3), "zh-20", version="0"), Project(tmp_path)

    def named(batch):
        return named_task_set(played.store, project, batch, "zh-20", None)

    assert len(named(None).tasks) == 20
    played.play("m", lambda task: said(task, "an answer"))
    for kept in (named(None), current_task_set(played.store, project, played.batch)):
        assert kept.manifest_sha256 == played.batch.manifest_sha256
        assert "stays on version 0" in kept.notes[0]
    assert len(named("next").tasks) == 20
    played.store.db.close()
