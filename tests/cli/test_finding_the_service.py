from dreamd.cli.data_folder import CONNECTION_FILE, Connection
from dreamd.cli.failures import Exit
from dreamd.embedded.folders import locked_folder
from dreamd.embedded.ports import reserved_port


async def test_the_data_folder_serves_only_while_its_service_runs(
    dreamd, stack, paused, tmp_path, monkeypatch
):
    folder, other = tmp_path / "data", await stack.workspace()
    monkeypatch.delenv("DREAMD_API_KEY")
    async with locked_folder(folder, patience=1):
        (folder / CONNECTION_FILE).write_text(Connection(stack.url, paused.key, "", "").as_json())

        assert "set DREAMD_API_KEY too" in (await dreamd("queue")).err
        monkeypatch.delenv("DREAMD_URL")
        assert (await dreamd("queue", "--json")).json["paused"]
        monkeypatch.setenv("DREAMD_API_KEY", other.key)
        assert not (await dreamd("queue", "--json")).json["paused"]

    stopped = await dreamd("queue")
    assert (stopped.status, "start `dreamd up`" in stopped.err) == (Exit.UNAVAILABLE, True)


async def test_a_wrong_key_or_address_is_explained(dreamd, monkeypatch):
    with reserved_port(0, "nobody") as port:
        for name, value, status, message in [
            ("DREAMD_API_KEY", "wrong", Exit.FAILED, "does not accept the API key"),
            ("DREAMD_API_KEY", "“secret”", Exit.USAGE, "a character that no key has"),
            ("DREAMD_URL", "localhost:8470", Exit.USAGE, "must look like http://"),
            ("DREAMD_URL", f"http://127.0.0.1:{port}", Exit.UNAVAILABLE, "no answer from"),
        ]:
            with monkeypatch.context() as patch:
                patch.setenv(name, value)
                ran = await dreamd("queue")
            assert (ran.status, message in ran.err, "secret" in ran.err) == (status, True, False), ran
