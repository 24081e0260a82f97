"""``python -m scenetext``."""

from scenetext.cli import main

if __name__ == "__main__":
    main()
